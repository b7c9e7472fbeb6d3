# Builds the OpenSSL provider, for the major version that is found. OPENSSL_ROOT_DIR picks another.

find_package(OpenSSL 3.0 QUIET COMPONENTS Crypto)
if(NOT OpenSSL_FOUND)
  message(STATUS "The OpenSSL provider is left out: it needs the headers of OpenSSL 3.0 or later")
  return()
endif()
message(STATUS "The OpenSSL provider is built, for OpenSSL ${OPENSSL_VERSION}")

file(GLOB provider_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/provider/*.c")
add_library(twiddle_provider MODULE ${provider_sources})
target_link_libraries(twiddle_provider PRIVATE twiddle::static OpenSSL::Crypto)
target_compile_options(twiddle_provider PRIVATE ${twiddle_warnings} -Wmissing-prototypes)
target_compile_definitions(twiddle_provider PRIVATE TWIDDLE_VERSION="${PROJECT_VERSION}")
set_target_properties(twiddle_provider PROPERTIES
  OUTPUT_NAME twiddle PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/ossl-modules"
  C_STANDARD 11 C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden)
if(NOT APPLE)
  # Our copy of the library stays apart from any that the application has.
  target_link_options(twiddle_provider PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)
endif()
install(TARGETS twiddle_provider LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}/ossl-modules")
