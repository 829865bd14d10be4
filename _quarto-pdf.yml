project:
  output-dir: _pdf

book:
  output-file: backtesting-and-validation
  author: "{{< meta instructor >}}"

format:
  typst:
    papersize: a4
    citeproc: true
    include-in-header: resources/theme/print.typ
    template-partials:
      - resources/theme/typst-show.typ
