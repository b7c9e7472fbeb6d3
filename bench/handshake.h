/* Full TLS 1.3 handshakes in memory, with both ends on one thread. */
#ifndef TWIDDLE_BENCH_HANDSHAKE_H
#define TWIDDLE_BENCH_HANDSHAKE_H

#include <stdbool.h>

#include <openssl/provider.h>
#include <openssl/ssl.h>

/* A library context with OpenSSL's own algorithms, and unless `modules` is NULL, ours before them.
 */
typedef struct {
    OSSL_LIB_CTX *context;
    OSSL_PROVIDER *built_in, *ours;
} library;

static inline bool open_library(library *l, const char *modules) {
    *l = (library){OSSL_LIB_CTX_new(), NULL, NULL};
    l->built_in = OSSL_PROVIDER_load(l->context, "default");
    if (modules == NULL || !OSSL_PROVIDER_set_default_search_path(l->context, modules)) {
        return modules == NULL;
    }
    l->ours = OSSL_PROVIDER_load(l->context, "twiddle");
    return l->ours != NULL && EVP_set_default_properties(l->context, "?provider=twiddle");
}

static inline void close_library(const library *l) {
    OSSL_PROVIDER_unload(l->ours);
    OSSL_PROVIDER_unload(l->built_in);
    OSSL_LIB_CTX_free(l->context);
}

/* For either end: one group, no resumption, and a new P-256 certificate, which nobody verifies. */
static inline SSL_CTX *new_tls(const library *l, const char *group) {
    SSL_CTX *tls = SSL_CTX_new_ex(l->context, NULL, TLS_method());
    EVP_PKEY *key = EVP_PKEY_Q_keygen(l->context, NULL, "EC", "P-256");
    X509 *certificate = X509_new_ex(l->context, NULL);
    const bool good = tls != NULL && X509_set_pubkey(certificate, key) &&
                      X509_gmtime_adj(X509_getm_notBefore(certificate), 0) != NULL &&
                      X509_gmtime_adj(X509_getm_notAfter(certificate), 3600) != NULL &&
                      X509_sign(certificate, key, EVP_sha256()) > 0 &&
                      SSL_CTX_use_cert_and_key(tls, certificate, key, NULL, 1) &&
                      SSL_CTX_set_min_proto_version(tls, TLS1_3_VERSION) &&
                      SSL_CTX_set_num_tickets(tls, 0) && SSL_CTX_set1_groups_list(tls, group);
    X509_free(certificate);
    EVP_PKEY_free(key);
    if (!good) {
        SSL_CTX_free(tls);
    }
    return good ? tls : NULL;
}

static inline bool handshake(SSL_CTX *tls) {
    SSL *client = SSL_new(tls);
    SSL *server = SSL_new(tls);
    BIO *ends[2];
    bool done = false;
    if (client != NULL && server != NULL && BIO_new_bio_pair(&ends[0], 0, &ends[1], 0)) {
        SSL_set_bio(client, ends[0], ends[0]);
        SSL_set_bio(server, ends[1], ends[1]);
        for (int flight = 0; flight < 2; flight++) {
            const bool connected = SSL_connect(client) == 1;
            done = SSL_accept(server) == 1 && connected;
        }
    }
    SSL_free(client);
    SSL_free(server);
    return done;
}

#endif
