name: Book

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:
    inputs:
      publish:
        description: Publish the book to GitHub Pages
        type: boolean
        default: false

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      # The weekly run drops the pins, to show what next term's libraries would break.
      BOOK_NEWEST: ${{ github.event_name == 'schedule' && '1' || '' }}
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
      - run: make pdf
      - uses: actions/upload-artifact@v4
        with:
          name: pdf
          path: _pdf/*.pdf
      - uses: actions/upload-pages-artifact@v3
        with:
          path: _book

  publish:
    if: inputs.publish
    needs: test
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
