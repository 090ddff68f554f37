# The KEDA minor that the AKS add-on runs. Two are listed where Microsoft's documents disagree.
# The manual was read on 2026-08-21, and the changelog up to its entry of 2026-10-25.
aks-keda:
  - kubernetes: "1.27"
    keda: ["2.10"]
    source: &docs MicrosoftDocs/azure-aks-docs articles/aks/supported-kubernetes-versions.md
  - {kubernetes: "1.28", keda: ["2.11"], source: *docs}
  - {kubernetes: "1.29", keda: ["2.11"], source: *docs}
  - kubernetes: "1.30"
    keda: ["2.11", "2.14"]
    source: &both MicrosoftDocs/azure-aks-docs articles/aks/supported-kubernetes-versions.md; Azure/AKS CHANGELOG.md
  - {kubernetes: "1.31", keda: ["2.14"], source: *both}
  - {kubernetes: "1.32", keda: ["2.14", "2.16"], source: *both}
  - {kubernetes: "1.33", keda: ["2.16", "2.17"], source: *both}
  - {kubernetes: "1.34", keda: ["2.17"], source: &changelog Azure/AKS CHANGELOG.md}
  - {kubernetes: "1.35", keda: ["2.17"], source: *docs}
  - {kubernetes: "1.36", keda: ["2.19"], source: *docs}
  - {kubernetes: "1.37", keda: ["2.20"], source: *changelog}
