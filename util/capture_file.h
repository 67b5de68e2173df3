#ifndef GP_UTIL_CAPTURE_FILE_H
#define GP_UTIL_CAPTURE_FILE_H

/* docs/log-format.md says how the versions differ. */
#define GP_FORMAT_VERSION 2

#endif
