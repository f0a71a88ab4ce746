// Every request that the page makes.

async function ask(path, options) {
  const response = await fetch(path, options).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("Alinea does not answer. Is it still running?");
  });
  if (!response.ok) throw new Error((await response.json()).detail);
  return response;
}

function post(path, fields, signal) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) if (value) body.append(name, value);
  return ask(path, { method: "POST", body, signal });
}

export async function fetchModels() {
  return (await (await ask("v1/models")).json()).models;
}

export async function fetchSample(language) {
  return (await ask(`static/samples/${language}.txt`)).text();
}

/** Yields the text, and then what the model makes of it, as each part is ready. */
export async function* analyse(file, model, signal) {
  const response = await post("desk/read", { file, model }, signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const { value } = await reader.read().catch(() => ({}));
    signal.throwIfAborted();
    if (value === undefined) throw new Error("Alinea stopped before the end. Reload to try again.");
    const lines = value.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop();
    for (const message of lines.map((line) => JSON.parse(line))) {
      if (message.type === "error") throw new Error(message.detail);
      if (message.type === "done") return;
      yield message;
    }
  }
}

/** The file with the changes made, in its own format or as plain text. */
export async function rewrite(file, changes, asText) {
  const response = await post("desk/write", { file, as_text: asText, changes: new Blob([JSON.stringify(changes)]) });
  const name = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
  return new File([await response.blob()], name);
}
