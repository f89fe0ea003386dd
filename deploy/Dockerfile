# One image for each SERVICE, with only its own code and libraries.
FROM python:3.11.13-slim-bookworm AS python
ENV PATH=/opt/sixteen/bin:$PATH

FROM python AS build
ARG SERVICE
ARG HARDWARE=cpu
WORKDIR /source
COPY deploy deploy
RUN deploy/install libraries /opt/sixteen "$SERVICE" "$HARDWARE"
COPY . .
RUN deploy/install code /opt/sixteen "$SERVICE"

FROM python
RUN useradd --uid 10001 --create-home sixteen && install -d -o sixteen -g sixteen -m 700 /data
COPY --from=build /opt/sixteen /opt/sixteen
ENV SIXTEEN_HOME=/data PYTHONUNBUFFERED=1
USER 10001
WORKDIR /home/sixteen
