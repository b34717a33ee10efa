version: "2"

linters:
  default: standard
  exclusions:
    rules:
      # Text goes to writers that keep their first error for one later check.
      - linters: [errcheck]
        text: 'fmt\.Fprint(f|ln)?'

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
