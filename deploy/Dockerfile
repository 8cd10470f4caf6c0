# Untested: it was never built. From the repository's root:
#   docker build -f deploy/Dockerfile -t lastro .
#   docker run -p 127.0.0.1:8000:8000 -v lastro:/data --stop-timeout 90 lastro
FROM python:3.11-slim-bookworm

RUN apt-get update \
    && apt-get install --yes --no-install-recommends tesseract-ocr tesseract-ocr-por \
    && rm -rf /var/lib/apt/lists/*

COPY pyproject.toml constraints.txt README.md /source/
COPY src /source/src
COPY examples/hospital /source/examples/hospital
RUN pip install --no-cache-dir --constraint /source/constraints.txt '/source[llm,postgres,semantic,server]' \
    && useradd --system --create-home --home-dir /data lastro

USER lastro
WORKDIR /data
VOLUME /data
ENV LASTRO_DB=/data/lastro.db
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/healthz', timeout=5)"]
ENTRYPOINT ["lastro"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]
