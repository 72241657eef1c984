# A workflow of GitHub Actions that fails on each new finding; see docs/adopting.md.
name: const
on: [push, pull_request]
permissions:
  contents: read
env:
  # Set both here. A pull request from a fork may not get the repository's variables.
  CONSTMEMREF_URL: https://example.com/constmemref.git
  CONSTMEMREF_COMMIT: "0000000000000000000000000000000000000000"
jobs:
  const:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y git
      - uses: actions/checkout@v4
      - id: cache
        uses: actions/cache/restore@v4
        with:
          path: /opt/gate
          key: constmemref-debian12-${{ env.CONSTMEMREF_COMMIT }}
      - if: steps.cache.outputs.cache-hit != 'true'
        run: |
          git clone "$CONSTMEMREF_URL" /opt/constmemref
          git -C /opt/constmemref checkout --detach "$CONSTMEMREF_COMMIT"
          /opt/constmemref/dev build
          # Keep the checker, with the libraries that a bare container lacks.
          tool=/opt/constmemref/build/bin/constmemref-check
          mkdir /opt/gate
          cp "$tool" $(ldd "$tool" | awk '/=>/ && !/lib[cm]\.so/ {print $3}') /opt/gate
      # It is saved before the check, so that a run with findings keeps the build too.
      - if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/cache/save@v4
        with:
          path: /opt/gate
          key: ${{ steps.cache.outputs.cache-primary-key }}
      # Put the step here that writes your compiler's IR into ir/.
      - run: LD_LIBRARY_PATH=/opt/gate /opt/gate/constmemref-check --strict --effects=effects.txt --baseline=baseline.sarif ir
