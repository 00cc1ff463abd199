moduli_sources(HOST decimal.cpp ecm.cpp factor.cpp roots.cpp)
