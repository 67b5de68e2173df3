#ifndef GP_CLI_COMMON_FIGURE_H
#define GP_CLI_COMMON_FIGURE_H

/* A number for people to read, in at most 10 columns. */
struct gp_figure {
	char text[16];
};

/* About four digits: "0.0123", "16.67", "4096", "12.35M". NaN gives "-". */
struct gp_figure gp_figure_of(double value);

/* With its unit: "0.25 ms", "4.2 ms", "115 ms", "1.4 s". */
struct gp_figure gp_duration_of(double ms);

#endif
