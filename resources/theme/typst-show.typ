#import "@preview/orange-book:0.7.1": book, part, chapter, appendices

#show: book.with(
  title: [$title$],
  subtitle: [$subtitle$ \ #text(size: 0.7em)[$term$]],
  author: "$for(by-author)$$it.name.literal$$sep$, $endfor$",
  main-color: rgb("#005f96"),
  font-size: 11pt,
  heading-style: 2,
  first-line-indent: false,
  outline-depth: 2,
)

#set par(leading: 0.62em, spacing: 1em)
#set image(width: 78%)
#show table: set text(size: 9.5pt)
#show table: set par(justify: false)
#show table: set table(inset: (x: 5pt, y: 4pt))
#show figure.caption: set text(size: 9.5pt)
#show figure.where(kind: "exercise"): it => boxed(rgb("#005f96"), it)
#show figure.where(kind: "exercise"): set align(left)
#show figure.where(kind: "exercise"): set block(breakable: true)

// The template numbers a chapter "4.", and a reference to it would carry the stop along.
#show ref: it => if it.element != none and it.element.func() == heading and it.element.level == 1 {
  show ".": none
  it
} else { it }

// Code is not justified, and 80 characters fit on a line.
#let highlighted = Skylighting
#let Skylighting(..lines) = {
  set par(justify: false)
  set text(size: 9.6pt)
  highlighted(..lines)
}
