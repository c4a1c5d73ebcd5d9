version: 2

models:
  - name: page_html
    description: A page's decoded source. A view over the home's files.
    columns:
      - name: html
        description: The source as text, whatever its encoding was.
