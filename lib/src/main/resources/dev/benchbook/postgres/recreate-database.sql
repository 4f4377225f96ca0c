DROP DATABASE postgres;
CREATE DATABASE postgres WITH TEMPLATE = template0 :options;
