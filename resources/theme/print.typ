// The book's own blocks, for the PDF.
#let boxed(colour, body) = block(
  width: 100%, above: 1.4em, below: 1.4em, inset: (x: 12pt, y: 10pt),
  fill: rgb("#f6f4ee"), stroke: (left: 2pt + colour), body,
)
#let caption(colour, title) = block(
  sticky: true, text(size: 0.8em, weight: "bold", tracking: 0.08em, fill: colour, upper(title)),
)
#let puzzle(body) = boxed(rgb("#a84300"), caption(rgb("#a84300"), "A puzzle") + body)
#let takeaways(body) = boxed(rgb("#00694d"))[
  #show heading: it => caption(rgb("#00694d"), it.body)
  #body
]
#let unfolded(title, body) = block(width: 100%, caption(rgb("#005f96"), title) + body)
