/* Loaded between a shim and its host, this makes the host seem to be of a version yet to come. */
const char *jansson_version_str(void)
{
    return "2.140";
}

const char *json_c_version(void)
{
    return "0.160";
}

const char *cJSON_Version(void)
{
    return "1.7.150";
}
