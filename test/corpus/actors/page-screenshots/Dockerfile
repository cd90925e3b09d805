FROM apify/actor-node-playwright-chrome:20
COPY --chown=myuser . ./
RUN npm install --omit=dev
CMD ./start_xvfb_and_run_cmd.sh && npm start --silent
