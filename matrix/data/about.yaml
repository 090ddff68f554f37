# The date of the newest upstream release in the tables: Karpenter 1.14.6. It is not the date on which they were edited.
date: "2026-12-30"
