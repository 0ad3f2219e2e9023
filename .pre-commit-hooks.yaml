- id: reporter-check
  name: reporter check
  description: Check each staged evidence bundle and its report, and rescan it for secrets.
  entry: reporter check --leaks
  language: python
  files: (^|/)bundle\.json$
  require_serial: true
