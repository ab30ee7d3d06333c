bitstep_add_folders()
