# cmake -DROOT=... -DHEADERS=... -DOUTPUT=... -P embed.cmake writes {"name", "text"}, for each header.
set(entries "")
foreach(header IN LISTS HEADERS)
  file(READ ${ROOT}/${header} text)
  string(REGEX MATCH "/(.*)" unused ${header})
  string(APPEND entries "{\"${CMAKE_MATCH_1}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE ${OUTPUT} "${entries}")
