FROM --platform=$BUILDPLATFORM docker.io/library/golang:1.27 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH
ARG VERSION
RUN CGO_ENABLED=0 GOARCH=$TARGETARCH go build -trimpath \
    -ldflags "-s -w -X keda-preflight/cmd/internal/cli.version=$VERSION" -o /keda-preflight ./cmd/keda-preflight

# Alpine has the certificates that chart repositories need, and the shell that GitLab CI does.
FROM docker.io/library/alpine:3.22
# Git sources and --baseline need git.
RUN apk add --no-cache git
COPY --from=build /keda-preflight /usr/local/bin/
COPY LICENSE /usr/share/licenses/keda-preflight/
USER 65532:65532
ENV HOME=/tmp
ENTRYPOINT ["keda-preflight"]
