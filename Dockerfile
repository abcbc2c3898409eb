FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN go build -trimpath -o /orderd . && mkdir /data

# SQLite is C, so the image needs a C library. Webhooks need its root certificates.
FROM gcr.io/distroless/base-debian12:nonroot
COPY --from=build /orderd /usr/local/bin/orderd
COPY --from=build --chown=nonroot:nonroot /data /data
WORKDIR /data
VOLUME /data
ENV ORDERD_LISTEN=:8080
EXPOSE 8080
ENTRYPOINT ["orderd"]
