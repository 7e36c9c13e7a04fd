export { NoSuchKey, NotFound, S3, S3ServiceException } from '@aws-sdk/client-s3';
export { Upload } from '@aws-sdk/lib-storage';
