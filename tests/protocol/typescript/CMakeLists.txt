bitstep_node_test(typescript_client client.test.js)
bitstep_node_test(typescript_engine engine.test.js)
bitstep_node_test(typescript_expectations expectations.test.js)
bitstep_node_test(typescript_modules modules.test.js)
