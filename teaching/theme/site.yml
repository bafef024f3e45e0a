project:
  type: website
  render: ["*.qmd"]
  resources: [katex, frames, pictures/*.webp, downloads, theme/*.js]

website:
  title: Risk without labels
  search: true
  sidebar:
    style: docked
    contents:
<%- for part in parts %>
      - section: "<< part.title >>"
        contents:
  <%- for number in part.chapters %>
          - << chapter_page(number) >>.qmd
  <%- endfor %>
<%- endfor %>
      - section: Look up
        contents:
          - run.qmd
          - reference.qmd
          - api.qmd
          - {text: The book as a PDF, href: downloads/risk-without-labels.pdf}
      - section: Teach
        contents:
          - teaching.qmd
          - lectures.qmd
          - {text: Worksheet for lecture 1, href: downloads/worksheet.pdf}
          - {text: Worksheet for lecture 3, href: downloads/worksheet-3.pdf}
<%- if solutions %>
          - {text: Answers for lecture 1, href: downloads/worksheet-key.pdf}
          - {text: Answers for lecture 3, href: downloads/worksheet-3-key.pdf}
          - {text: Rubric, href: downloads/rubric.pdf}
<%- endif %>
          - {text: Student notebooks, href: downloads/student-notebooks.zip}

lang: en-GB
html-math-method: {method: katex, url: katex/}

format:
  html:
    css: [theme/explorer.css, theme/site.css]
    include-after-body:
      text: |
<%- for script in ["explorer", "memory", "upgrade", "exercises", "predictions", "games", "search", "place", "page"] %>
        <script src="theme/<< script >>.js"></script>
<%- endfor %>
    html-table-processing: none
    toc: true
    toc-depth: 3
    toc-expand: true
