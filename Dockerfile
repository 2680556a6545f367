FROM python:3.13-slim

WORKDIR /source
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt
COPY . .
RUN pip install --no-cache-dir -c requirements.txt ".[postgres]" \
    && useradd --system --uid 10001 --create-home spectral-pca \
    && install -d -o spectral-pca -m 700 /data

USER spectral-pca
WORKDIR /data
ENV SPECTRAL_PCA_DATA_DIR=/data
VOLUME /data
EXPOSE 8050
HEALTHCHECK --start-period=30s \
    CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8050/healthz')"]
CMD ["spectral-pca", "serve", "--host", "0.0.0.0", "--no-browser"]
