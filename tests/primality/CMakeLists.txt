moduli_test(primality checkpoints_test.cpp faults_test.cpp lucas_lehmer_test.cpp prp_test.cpp scan_test.cpp)
