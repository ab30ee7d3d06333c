bitstep_add_folders()

# A tick spends its time in the kernel, the simulation and the JSON writer, not in these two.
bitstep_limit_optimisation(bitstep_host -O1)
bitstep_limit_optimisation(bitstep_net -O1)
