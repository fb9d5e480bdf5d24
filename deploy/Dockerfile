# From the checkout's root: mvn package -DskipTests && docker build -f deploy/Dockerfile -t rhumb:0.1.0 .
FROM eclipse-temurin:17-jre

ARG VERSION=0.1.0
ADD cli/target/rhumb-${VERSION}.tar.gz /opt/
ENV PATH=/opt/rhumb-${VERSION}/bin:${PATH} RHUMB_CLASS_CACHE=/opt/rhumb-classes
# The first launch makes the archive of classes that halves every later start.
RUN RHUMB_CLASS_CACHE_WAIT=1 rhumb --version && install -d -o 10001 -g 10001 /state

# Temporary files go where each run clears up, so that nothing but /state need be writable.
ENV RHUMB_JAVA_OPTS="-Djava.io.tmpdir=/state/job/scratch -XX:-UsePerfData"
USER 10001:10001
WORKDIR /state
VOLUME /state
EXPOSE 9464
ENTRYPOINT ["sh", "-c", "(umask 077 && mkdir -p /state/job/scratch) && exec rhumb \"$@\"", "rhumb"]
CMD ["run", "/etc/rhumb/job.conf", "--state", "/state/job", "--metrics", "0.0.0.0:9464"]
