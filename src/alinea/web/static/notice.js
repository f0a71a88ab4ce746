// One line for the writer, at the foot of the window.

import { byId } from "./dom.js";

const notice = byId("notice");
let timer;
notice.onclick = () => (notice.hidden = true);

/** Goes by itself, once there was time to read it. */
export function tell(message) {
  warn(message);
  timer = setTimeout(() => (notice.hidden = true), 1500 + 50 * message.length);
}

/** Stays until it is clicked. */
export function warn(message) {
  clearTimeout(timer);
  notice.textContent = message;
  notice.hidden = false;
}
