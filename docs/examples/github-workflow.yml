# Save as .github/workflows/preflight.yml. OWNER and REF are placeholders: use your copy of keda-preflight.
name: Preflight

on: pull_request

permissions:
  contents: read

jobs:
  preflight:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: OWNER/keda-preflight@REF
        with:
          offline: true
          kube-version: "1.35"
          files: .
