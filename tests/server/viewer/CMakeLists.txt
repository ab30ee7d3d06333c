bitstep_node_test(viewer viewer.test.js)
