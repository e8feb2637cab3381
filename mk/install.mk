# Installing under DESTDIR and PREFIX.

.PHONY: install
install: $(INSTALL_GOALS) ## install under PREFIX (/usr/local), staged in DESTDIR
