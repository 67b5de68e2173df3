#ifndef TESTS_SUPPORT_TABLE_H
#define TESTS_SUPPORT_TABLE_H

#include <stdbool.h>
#include <stddef.h>

/* A log as libcsv reads it, apart from the product's own reader. */
struct table {
	size_t rows; /* without the header */
	size_t columns;
	char **cells; /* the header, then row by row */
	size_t cell_count;
};

/* Fails the test unless the file is strict CSV that ends in a whole row. */
struct table table_read(const char *path);

bool table_has(const struct table *table, const char *column);

/* Rows count from 0. These fail the test if there is no such cell. */
const char *table_text(
	const struct table *table, size_t row, const char *column);

/* NaN if the cell is empty. */
double table_number(const struct table *table, size_t row, const char *column);

/* How many of the column's cells are not empty. */
size_t table_filled(const struct table *table, const char *column);

/* How many of the column's cells hold the value. */
size_t table_count(const struct table *table, const char *column, double value);

#endif
