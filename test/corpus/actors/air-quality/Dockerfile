FROM apify/actor-python:3.12
COPY . ./
RUN pip install -r requirements.txt
CMD ["python3", "-m", "src"]
