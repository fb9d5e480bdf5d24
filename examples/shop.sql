-- A small shop of ten tables, for documents.conf and for rhumb init --document products.
CREATE DATABASE shop;
USE shop;

CREATE TABLE brands (id INT PRIMARY KEY, name VARCHAR(80) NOT NULL, country CHAR(2));
CREATE TABLE categories (id INT PRIMARY KEY, name VARCHAR(80) NOT NULL, parent_id INT,
  FOREIGN KEY (parent_id) REFERENCES categories (id));
CREATE TABLE products (id INT PRIMARY KEY, name VARCHAR(200) NOT NULL, price_cents INT NOT NULL, deleted_at DATETIME,
  brand_id INT, category_id INT,
  FOREIGN KEY (brand_id) REFERENCES brands (id), FOREIGN KEY (category_id) REFERENCES categories (id));
CREATE TABLE tags (id INT PRIMARY KEY, label VARCHAR(40) NOT NULL UNIQUE);
CREATE TABLE product_tags (product_id INT, tag_id INT, PRIMARY KEY (product_id, tag_id),
  FOREIGN KEY (product_id) REFERENCES products (id) ON DELETE CASCADE, FOREIGN KEY (tag_id) REFERENCES tags (id));
CREATE TABLE stores (id BIGINT PRIMARY KEY, name VARCHAR(80) NOT NULL, location POINT SRID 4326);
CREATE TABLE stock (product_id INT, store_id BIGINT, quantity INT NOT NULL, PRIMARY KEY (product_id, store_id),
  FOREIGN KEY (product_id) REFERENCES products (id) ON DELETE CASCADE, FOREIGN KEY (store_id) REFERENCES stores (id));
CREATE TABLE customers (id INT PRIMARY KEY, name VARCHAR(80) NOT NULL, email VARCHAR(80), password_hash CHAR(60));
CREATE TABLE reviews (id INT PRIMARY KEY, product_id INT NOT NULL, customer_id INT, stars TINYINT NOT NULL, body TEXT,
  FOREIGN KEY (product_id) REFERENCES products (id), FOREIGN KEY (customer_id) REFERENCES customers (id));
CREATE TABLE sales (id INT AUTO_INCREMENT PRIMARY KEY, product_id INT NOT NULL, quantity INT NOT NULL,
  FOREIGN KEY (product_id) REFERENCES products (id));

INSERT INTO brands VALUES (1, 'Fjell', 'NO'), (2, 'Maré', 'PT');
INSERT INTO categories VALUES (1, 'Outdoors', NULL), (2, 'Camping', 1), (3, 'Boats', 1);
INSERT INTO products VALUES (1, 'Tent', 24900, NULL, 1, 2), (2, 'Stove', 5950, NULL, 1, 2), (3, 'Kayak', 79900, NULL, 2, 3),
  (4, 'Compass', 1500, NULL, NULL, 1);
INSERT INTO tags VALUES (1, 'light'), (2, 'waterproof');
INSERT INTO product_tags VALUES (1, 1), (1, 2), (2, 1), (3, 2);
INSERT INTO stores VALUES (1, 'Oslo', ST_SRID(POINT(10.75, 59.91), 4326)), (2, 'Lisbon', ST_SRID(POINT(-9.14, 38.72), 4326));
INSERT INTO stock VALUES (1, 1, 5), (1, 2, 0), (2, 1, 12), (3, 2, 2);
INSERT INTO customers VALUES (1, 'Ada', 'ada@example.com', 'not for an index'), (2, 'Bo', NULL, NULL);
INSERT INTO reviews VALUES (1, 1, 1, 5, 'Dry all week.'), (2, 1, 2, 4, NULL), (3, 3, 1, 2, 'Heavy.');
INSERT INTO sales (product_id, quantity)
  WITH RECURSIVE counter (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counter WHERE n < 600)
  SELECT 1 + n % 3, 1 + n % 2 FROM counter;
