moduli_sources(HOST gerbicz.cpp jacobi.cpp lucas_lehmer.cpp prp.cpp quickest.cpp results.cpp scan.cpp seats.cpp)
