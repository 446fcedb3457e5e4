# From the repository's root: DOCUMENTS=/path/to/books docker compose -f docker/compose.yaml up
name: kgbot

services:
  build:
    image: kgbot
    build:
      context: ..
      dockerfile: docker/Dockerfile
    # Status 1 also means that a file was skipped; the rest is then built and worth serving.
    entrypoint: ["sh", "-c", "kgbot build /documents || kgbot status"]
    healthcheck:
      disable: true
    volumes:
      - ${DOCUMENTS:-../examples}:/documents:ro
      - workspace:/data

  serve:
    image: kgbot
    pull_policy: never
    depends_on:
      build:
        condition: service_completed_successfully
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - workspace:/data

volumes:
  workspace:
