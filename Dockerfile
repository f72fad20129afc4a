# Untested: this has never been built. docs/hosting.md says how to use it.
FROM python:3.13-slim

WORKDIR /src
COPY pyproject.toml constraints.txt hatch_build.py README.md LICENSE ./
COPY winery winery
RUN pip install --no-cache-dir --constraint constraints.txt ".[postgres]" \
    && useradd --uid 10001 winery \
    && install -d -o winery /data

USER 10001
WORKDIR /data
VOLUME /data
ENV DATABASE_URL=sqlite:////data/winery.db NUMBA_CACHE_DIR=/data/cache
ENTRYPOINT ["winery"]
CMD ["run"]
