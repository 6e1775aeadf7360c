FROM python:3.14-slim-trixie AS build
COPY --from=node:26-trixie-slim /usr/local /opt/node
ENV PATH=/opt/node/bin:$PATH
RUN apt-get update && apt-get install -y --no-install-recommends libatomic1
RUN pip install --no-cache-dir uv
COPY . /source
RUN uv venv /opt/atri && uv pip install --python /opt/atri --compile-bytecode "/source[postgres,s3]"

FROM python:3.14-slim-trixie
RUN apt-get update && apt-get install -y --no-install-recommends bubblewrap git libatomic1 libportaudio2 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home atri && install -d -o atri -m 700 /data
COPY --from=build /opt/atri /opt/atri
ENV PATH=/opt/atri/bin:$PATH ATRI_DATA_DIR=/data PYTHONUNBUFFERED=1
USER atri
VOLUME /data
EXPOSE 6185
HEALTHCHECK --interval=10s --start-period=60s \
    CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:6185/health', timeout=5)"]
CMD ["atri", "serve", "--bind", "0.0.0.0", "--no-browser"]
