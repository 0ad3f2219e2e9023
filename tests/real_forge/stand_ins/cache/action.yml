name: cache
description: Restores a folder by its key, and keeps it at the end of a job that passed.
inputs:
  path: {description: The folder., required: true}
  key: {description: Its name in the cache., required: true}
runs: {using: node20, main: cache.js, post: cache.js, post-if: success()}
