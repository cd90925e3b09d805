FROM apify/actor-node:20 AS builder
COPY . ./
RUN npm install --include=dev \
    && npm run build

FROM apify/actor-node:20
COPY package*.json ./
RUN npm install --omit=dev
COPY --from=builder /usr/src/app/dist ./dist
CMD npm run start:prod --silent
