# Software that has rules in rules/ but no Kubernetes window. Its version is its image's tag.
components:
  - {name: elasticsearch, images: [elasticsearch], source: the repositories of this name of Elastic and on Docker Hub}
  - {name: mongodb, images: [mongo, bitnami/mongodb, bitnamilegacy/mongodb], source: the repositories of these names on Docker Hub}
  - {name: mysql, images: [mysql], source: the repositories of this name on Docker Hub}
  - {name: postgresql, images: [postgres, bitnami/postgresql, bitnamilegacy/postgresql], source: the repositories of these names on Docker Hub}
