# A workflow of GitHub Actions that fails on each new finding; see docs/adopting.md.
name: const
on: [push, pull_request]
jobs:
  const:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y git
      - uses: actions/checkout@v4
      - run: git clone --depth=1 "${{ vars.CONSTMEMREF_URL }}" /opt/constmemref
      - run: /opt/constmemref/dev build
      # Put the step here that writes your compiler's IR into ir/.
      - run: /opt/constmemref/build/bin/constmemref-check --strict --effects=effects.txt --baseline=baseline.sarif ir
