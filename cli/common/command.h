#ifndef GP_CLI_COMMON_COMMAND_H
#define GP_CLI_COMMON_COMMAND_H

/* Bad usage or unreadable input. */
#define GP_EXIT_USAGE 2

struct gp_command {
	const char *name;
	const char *summary; /* one line, for 'gpuprof --help' */
	const char *help; /* usage and options, for 'gpuprof NAME --help' */
	/* argv[0] is the command's name. Returns the exit status. */
	int (*run)(int argc, char *argv[]);
};

extern const struct gp_command gp_run_command;
extern const struct gp_command gp_list_command;
extern const struct gp_command gp_info_command;
extern const struct gp_command gp_doctor_command;
extern const struct gp_command gp_top_command;
extern const struct gp_command gp_start_command;
extern const struct gp_command gp_stop_command;
extern const struct gp_command gp_mark_command;
extern const struct gp_command gp_overlay_command;
extern const struct gp_command gp_report_command;
extern const struct gp_command gp_compare_command;
extern const struct gp_command gp_export_command;

/* Prints the cause and where to find help, and returns GP_EXIT_USAGE. */
int gp_usage_error(const struct gp_command *command, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/*
 * The default case of a getopt_long loop whose option string starts with ':'
 * (after any '+'): prints the help for 'h', else the fault. Returns the exit
 * status.
 */
int gp_other_option(const struct gp_command *command, int option, char *argv[]);

#endif
