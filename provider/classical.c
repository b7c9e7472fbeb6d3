#include "classical.h"

#include <string.h>

#include <openssl/core_names.h>

static EVP_PKEY_CTX *new_context(const key *k) {
    return EVP_PKEY_CTX_new_from_name(k->provider->library, k->algorithm->curve.type,
                                      k->properties);
}

EVP_PKEY *classical_generate(const key *k, uint8_t *point) {
    const curve *c = &k->algorithm->curve;
    EVP_PKEY_CTX *context = new_context(k);
    EVP_PKEY *made = NULL;
    size_t size = 0;
    if (context == NULL || EVP_PKEY_keygen_init(context) <= 0 ||
        EVP_PKEY_CTX_set_group_name(context, c->group) <= 0 ||
        EVP_PKEY_keygen(context, &made) <= 0 ||
        !EVP_PKEY_get_octet_string_param(made, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, point,
                                         c->point_bytes, &size) ||
        size != c->point_bytes) {
        EVP_PKEY_free(made);
        made = NULL;
    }
    EVP_PKEY_CTX_free(context);
    return made;
}

EVP_PKEY *classical_from_point(const key *k, const uint8_t *point) {
    const curve *c = &k->algorithm->curve;
    if (c->is_nist && point[0] != 4) {
        (void)REFUSE(INVALID_KEY, "TLS 1.3 takes only uncompressed points");
        return NULL;
    }
    char group[16];
    uint8_t copy[MAX_POINT_BYTES];
    OPENSSL_strlcpy(group, c->group, sizeof group);
    memcpy(copy, point, c->point_bytes);
    OSSL_PARAM params[] = {OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_GROUP_NAME, group, strlen(group)),
                           OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PUB_KEY, copy, c->point_bytes),
                           OSSL_PARAM_END};
    EVP_PKEY_CTX *context = new_context(k);
    EVP_PKEY *made = NULL;
    if (context == NULL || EVP_PKEY_fromdata_init(context) <= 0 ||
        EVP_PKEY_fromdata(context, &made, EVP_PKEY_PUBLIC_KEY, params) <= 0) {
        EVP_PKEY_free(made);
        made = NULL;
    }
    EVP_PKEY_CTX_free(context);
    return made;
}

bool classical_derive(const key *k, uint8_t *secret, EVP_PKEY *own, EVP_PKEY *peer) {
    if (own == NULL || peer == NULL) {
        return false;
    }
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(k->provider->library, own, k->properties);
    size_t size = k->algorithm->curve.secret_bytes;
    const bool good = context != NULL && EVP_PKEY_derive_init(context) > 0 &&
                      EVP_PKEY_derive_set_peer(context, peer) > 0 &&
                      EVP_PKEY_derive(context, secret, &size) > 0 &&
                      size == k->algorithm->curve.secret_bytes;
    EVP_PKEY_CTX_free(context);
    return good;
}
