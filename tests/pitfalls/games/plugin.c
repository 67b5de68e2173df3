const char *owner(void) {
	return "plug-in";
}

const char *ask_owner(void) {
	return owner();
}
