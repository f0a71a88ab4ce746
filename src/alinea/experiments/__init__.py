"""The methods and protocols of Iikura et al. (2021) and Zhuo et al. (2023), on any corpus."""
