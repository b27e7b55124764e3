FROM python:3.12.11-slim-bookworm

# Tesseract reads scans, and LibreOffice old .doc files.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libreoffice-writer-nogui tesseract-ocr \
    && rm -rf /var/lib/apt/lists/*

# "[gpu]" adds torch, whose release decides the CUDA libraries and the cards: 2.11 brings CUDA 13.0.
ARG EXTRAS=""
RUN --mount=type=bind,target=/source pip install --no-cache-dir "/source${EXTRAS}" ${EXTRAS:+torch==2.11.0}

RUN useradd --uid 10001 --create-home talentgraph && install -d -o talentgraph -m 700 /data
USER talentgraph
WORKDIR /data
ENV TALENTGRAPH_HOME=/data TALENTGRAPH_CACHE=/data/cache NUMBA_CACHE_DIR=/data/cache/numba

ENTRYPOINT ["talentgraph"]
CMD ["--help"]
