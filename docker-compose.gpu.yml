# Training and writing on an NVIDIA GPU: docker compose -f docker-compose.yml -f docker-compose.gpu.yml up -d --build
# `cuda` makes a missing GPU an error, where the default would fall back to the CPU in silence.

x-gpu: &gpu
  build: {args: {HARDWARE: gpu}}
  deploy: {resources: {reservations: {devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]}}}

services:
  trainer:
    <<: *gpu
    environment: {SIXTEEN_DEVICE: cuda}
  generator: &generator
    <<: *gpu
    environment: {SIXTEEN_PROVIDER: cuda}
  generator-long: *generator
