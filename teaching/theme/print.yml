papersize: a4
lang: en
region: GB
fontsize: 10.5pt
syntax-highlighting: idiomatic
html-table-processing: none  # html.lua reads each result whole
margin: {x: 2cm, y: 2.2cm}
include-in-header:
  text: |
    #show raw: set text(size: 7.5pt)
    #show raw.where(block: false): set text(size: 8.5pt)
    #show raw.where(block: true, lang: "output"): set block(fill: none, stroke: (left: 1.5pt + luma(190)))
    #show raw.where(block: true): set par(justify: false)
    #show " ★": "\u{a0}★"
    #show heading: set block(above: 1.5em, below: 0.8em)
    #show heading.where(level: 1): set text(size: 19pt)
    #show image: it => pad(x: 7.5%, it)
    #show table: set par(justify: false)
    // A table of up to half a page stays whole. A longer one is set smaller, and breaks between its rows.
    #show table: it => layout(room => if measure(it, width: room.width).height > 12cm { text(9.5pt, it) } else { block(breakable: false, it) })
    #set table(stroke: (_, row) => if row > 1 { (top: 0.3pt + luma(200)) })
    #set table.cell(breakable: false)
    #show table.cell.where(y: 0): strong
    #show quote.where(block: true): set block(above: 1.2em, below: 1.2em)
    #show quote.where(block: true): it => block(stroke: (left: 2pt + luma(120)), inset: (left: 10pt, y: 4pt), it.body)
    #show outline.entry: it => if it.element.func() == figure { block(above: 1.4em, strong(it.element.caption.body)) } else { pad(left: 1em, it) }
    #show figure.where(kind: "part"): it => it.body
    #set outline(target: heading.where(level: 1).or(figure.where(kind: "part")))
    #let part(title, needs) = figure(kind: "part", supplement: none, caption: title, block(width: 100%, fill: luma(238), inset: 12pt, grid(columns: (auto, 1fr), gutter: 3em, align: (left + horizon, right + horizon), text(15pt, smallcaps(title)), par(justify: false, needs))))
    #let skip(chapter) = context { let there = label("chapter-" + str(chapter)); link(there)[To skip them, turn to chapter #chapter, on page #counter(page).at(there).first().] }
    #let slide(body) = block(width: 100%, breakable: false, stroke: 0.5pt + luma(150), inset: 12pt, { set par(justify: false); body })
